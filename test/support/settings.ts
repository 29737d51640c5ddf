import { statedPrice } from '../../lib/models/prices.ts';
import { profileOf } from '../../lib/models/providers/openai/profile.ts';
import { FAKE_PRICE } from './fake-provider.ts';

export function fakeModel(role, baseUrl, endpoint = {}) {
  return {
    id: `fake-${role}`,
    endpoint: { name: 'default', baseUrl, ...endpoint },
    profile: profileOf(`fake-${role}`, role),
    price: statedPrice(FAKE_PRICE),
  };
}

export function settingsFor(baseUrl, { endpoint, ...settings } = {}) {
  const models = {
    teacher: fakeModel('teacher', baseUrl, endpoint),
    student: fakeModel('student', baseUrl, endpoint),
  };
  return { models, budget: 5, concurrency: 8, cache: true, ...settings };
}
