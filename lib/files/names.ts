/** Column names are equal whatever their case, padding, Unicode form or word separator. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .trim();
}

/** The key of a nested field's own name: `text` for `data.text`. */
export const fieldName = (name: string): string => nameKey(name.replace(/^\S*\.(?=\S)/, ''));

const tiers = (...lists: string[]) => lists.map((list) => list.split(', '));

/** Usual names in tiers, the surest first. The first tier that matches decides, and two matches in it are an error. */
export const TEXT_NAMES = tiers(
  'text, texts',
  'input, sentence, utterance, content, body, message, review, tweet, comment, document, query, question, prompt, ' +
    'description, feedback, post, passage, paragraph, abstract, phrase, texte, texto, testo, tekst, ' +
    'input text, full text, review text, tweet text, comment text, message text, ticket text, review body',
  'ticket, title, headline, subject, summary',
);

export const LABEL_NAMES = tiers(
  'label, labels',
  'label text, label name, gold label, true label',
  'class, class name, category, intent, sentiment, emotion, stance, topic, relation, polarity, gold, ground truth, ' +
    'kategorie, catégorie, categoría, categoria, klasse, classe, etiqueta',
);

/** A column with one of these names may hold labels or input: in stance detection, "target" is input. */
export const AMBIGUOUS_LABEL_NAMES = tiers('target, tag, y, answer, expected, output');

const textNames = new Set(TEXT_NAMES.flat());
const labelNames = new Set([...LABEL_NAMES, ...AMBIGUOUS_LABEL_NAMES].flat());

export const isTextName = (name: string): boolean => textNames.has(nameKey(name));
export const isLabelName = (name: string): boolean => labelNames.has(nameKey(name));

/** `Unnamed: 0` and `__index_level_0__` are what pandas calls a saved index. */
export const isIdName = (name: string): boolean =>
  /^(?:.* )?(?:id|idx|uuid)$|^(?:index|index level 0|row|no\.?|#|unnamed: 0)$/.test(fieldName(name));

export const positionalName = (index: number): string => `column${index + 1}`;
