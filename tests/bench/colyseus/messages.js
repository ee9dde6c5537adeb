// Message types are numbers and a drop is an array, which Colyseus decodes fastest.
export const DROP = 0;
export const ANSWER = 1;

/**
 * `due` is when the drop was meant to be sent, in microseconds on its sender's clock.
 * @typedef {[x: number, y: number, radius: number, value: number, owner: string, due?: number]} Drop
 */
