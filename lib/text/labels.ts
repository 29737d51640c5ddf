/** A label without what cannot be seen, and with a spreadsheet's `1.0` as `1`. */
export function tidyLabel(label: string): string {
  return label
    .normalize('NFC')
    .replace(/[\u200b\u2060\ufeff\0]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(-?\d+)[.,]0{1,2}$/, '$1');
}

/** Labels with the same key are one class: they differ only in case, spaces, Unicode form or `1` against `1.0`. */
export function labelKey(label: string): string {
  return tidyLabel(label.normalize('NFKC')).toLowerCase();
}
