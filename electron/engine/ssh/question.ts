/** A server may not keep someone answering for ever. */
export const MOST_QUESTIONS = 12;
const LONGEST_PROMPT = 300;

/** On one line. A long one keeps its end, where the question is. */
export const shortPrompt = (words: string): string =>
  words.replace(/\s+/g, ' ').trim().slice(-LONGEST_PROMPT);
