/**
 * Returns a function that asks for the job to be run. Runs do not overlap, a pause follows each,
 * and the last request is never lost. A run that fails leaves what the one before showed.
 */
export function throttled(pause: number, signal: AbortSignal, job: () => Promise<void>) {
  let asked = 0;
  let served = 0;
  let isRunning = false;
  const run = async () => {
    isRunning = true;
    while (served < asked && !signal.aborted) {
      served = asked;
      await job().catch(() => undefined);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    isRunning = false;
  };
  return () => {
    asked++;
    if (!isRunning) void run();
  };
}
