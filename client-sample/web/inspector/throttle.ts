// In milliseconds. A run that took longer than this was waiting for a connection.
const LONGEST_PAUSE = 3000;

/**
 * Returns a function that asks for the job to be run. Runs do not overlap, a pause follows each,
 * and the last request is never lost. A slow run is followed by as long a pause, which spares a
 * busy server. A run that fails leaves what the one before showed.
 */
export function throttled(pause: number, signal: AbortSignal, job: () => Promise<void>) {
  let asked = 0;
  let served = 0;
  let isRunning = false;
  const run = async () => {
    isRunning = true;
    while (served < asked && !signal.aborted) {
      served = asked;
      const start = performance.now();
      await job().catch(() => undefined);
      const rest = Math.max(pause, Math.min(performance.now() - start, LONGEST_PAUSE));
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    isRunning = false;
  };
  return () => {
    asked++;
    if (!isRunning) void run();
  };
}
