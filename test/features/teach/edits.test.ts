import { expect, test } from 'vitest';
import { applyEdits } from '../../../lib/features/teach/proven/edits.ts';

const STEPS = '1. One.\n2. Two:\n   - a part\n3. Three.';
const edited = (text, cutOff = false) => applyEdits({ text, cutOff }, STEPS);

test.each([
  ['REPLACE 1: Uno.', '1. Uno.\n2. Two:\n   - a part\n3. Three.'],
  ['DELETE 1\nREPLACE 2: Dos.', '1. Dos.\n2. Three.'],
  ['Here:\n- **Add after step 0:** First.\n- `DELETE 2`', '1. First.\n2. One.\n3. Three.'],
  ['DELETE 3\nADD AFTER 3: 4. Last.\nADD AFTER 9: Later.\nDELETE 2', '1. One.\n2. Last.\n3. Later.'],
  ['DELETE 2', '1. One.\n2. Three.'],
  ['Sure.\n\n1) New.\n1) Newer.', '1. New.\n2. Newer.'],
])('%j', (reply, procedure) => expect(edited(reply)).toEqual({ procedure }));

test.each([
  ['REPLACE 7: No.', /step 7/],
  ['DELETE 1\nDELETE 2\nDELETE 3', /no step/],
  ['They are fine.', /no edits/],
])('%j is of no use', (reply, fault) => expect(edited(reply).fault).toMatch(fault));

test('edits that were cut off are not applied', () =>
  expect(edited('DELETE 1', true).fault).toMatch(/cut off/));
