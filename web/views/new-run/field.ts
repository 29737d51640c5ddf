export type Values = Partial<Record<string, string>>;

export interface Field {
  name: string;
  label: string;
  kind?: 'file' | 'lines' | 'code' | 'number' | 'check' | readonly string[];
  hint?: string;
}
