/** English words by which a reply takes back what it seems to give. Such a reply is asked for again. */

const DOUBT =
  /\b(?:sorry|maybe|perhaps|unknown|unclear|unsure|not sure|(?:cannot|can['’]t|unable to) (?:tell|say|determine))\b/i;
const DENIAL = /\b(?:no|not|none|nothing|never|cannot|unable|except|excluded|rejected)\b|n['’]t\b/i;

export const doubts = (text: string): boolean => DOUBT.test(text);

export const denies = (text: string): boolean => DENIAL.test(text) || doubts(text);

/** Whether the words on the line of a reply's last list speak against it, as in `Not these: ["a"]`. */
export function deniesList(reply: string): boolean {
  const line = reply.split('\n').findLast((one) => one.includes('[')) ?? '';
  return denies(line.replace(/"(?:[^"\\]|\\.)*"?/g, ''));
}
