/** What people give a server that wants no key, such as `anything` or `lm-studio`. Replies may use these words. */
const PLACEHOLDER = /^(.{0,7}|[a-z_-]{0,15})$/i;

/** Gives a function that takes a key out of what a provider said, also where JSON or a URL escapes it. */
export function hiding(key: string | undefined): (text: string) => string {
  if (!key || PLACEHOLDER.test(key)) return (text) => text;
  const spellings = [...key].map((character) => {
    if (/[a-z\d]/i.test(character)) return character;
    const hex = character.charCodeAt(0).toString(16).padStart(2, '0');
    return String.raw`(?:\\?\x${hex}|\\u00${hex}|%${hex})`;
  });
  const pattern = new RegExp(spellings.join(''), 'gi');
  return (text) => text.replace(pattern, '[key]');
}

/** Client options that keep the OPENAI_* variables, which belong to the default endpoint, from any other. */
export function apartFromOpenAi(apiKey: string) {
  const names = (process.env.OPENAI_CUSTOM_HEADERS ?? '').match(/^[^:\n]+(?=:)/gm) ?? [];
  const unset = Object.fromEntries(names.map((name) => [name.trim().toLowerCase(), null]));
  return {
    organization: null,
    project: null,
    defaultHeaders: { ...unset, authorization: `Bearer ${apiKey}` },
  };
}
