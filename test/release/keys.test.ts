import { expect, test } from 'vitest';
import { callKey } from '../../lib/models/client/call-record.ts';
import { fakeModel } from '../support/settings.ts';
import { recorded } from './recorded.ts';

const model = fakeModel('student', 'http://127.0.0.1/v1');
const request = { messages: [{ role: 'user', content: 'a' }], maxOutputTokens: 50, temperature: 0, seed: 0 };
const withProfile = (changes) => ({ ...model, profile: { ...model.profile, ...changes } });
const conversation = ['system', 'user', 'assistant', 'user'].map((role) => ({
  role,
  content: `"${role}"\né🐜`,
}));

const CASES = {
  plain: [model, request, null],
  'another endpoint': [fakeModel('student', 'https://api.openai.com/v1'), request, null],
  'another model': [{ ...model, id: 'other' }, request, null],
  'a reasoning model': [withProfile({ takesTemperature: false, reasoningEffort: 'low' }), request, null],
  'a longer reply': [model, { ...request, maxOutputTokens: 51 }, null],
  'a sample': [model, { ...request, temperature: 0.7, seed: 3 }, null],
  'a conversation': [model, { ...request, messages: conversation }, null],
  'a run with --no-cache': [model, request, 'run-1'],
};

test('a request has the key that the release gave it', () => {
  const keys = Object.entries(CASES).map(([name, given]) => {
    const { partition, id } = callKey(...given);
    return `${name}: ${partition} ${id}`;
  });
  expect(keys).toEqual(recorded('request-keys', keys));
});
