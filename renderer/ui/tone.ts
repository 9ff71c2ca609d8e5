/** Sets `--tone` and `--wash` through `data-tone`. A tone always comes with a shape and words. */
export type Tone = 'good' | 'warning' | 'danger' | 'neutral';
