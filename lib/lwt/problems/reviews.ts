import { type Dice, times } from './dice.ts';
import { type Problem, printTexts } from './problem.ts';

const OPENINGS = [
  'We stopped in on a weeknight.',
  'I came for lunch with two colleagues.',
  'My sister picked this place for her birthday.',
  'This was our first visit since they moved.',
  'I ordered ahead and ate at the counter.',
  'A neighbour kept telling me about it.',
  'We had an hour before our train.',
  'I had read a lot about this spot.',
];

const DISHES = [
  'ramen',
  'lasagne',
  'curry',
  'burger',
  'risotto',
  'omelette',
  'trout',
  'pie',
  'stew',
  'pizza',
];

const PRAISE = {
  details: [
    'The # was the best I have had in years.',
    'Our # came hot and full of flavour.',
    'I could not find a thing wrong with the #.',
    'We scraped up every last bit of the #.',
    'The staff made us feel at home.',
    'The bill was far lower than such cooking deserves.',
    'Everything arrived within minutes.',
    'The room was spotless and calm.',
  ],
  asides: ['The sign is pretty,', 'The location is handy,', 'The menu reads well,'],
  verdicts: [
    'I cannot wait to go back.',
    'I would send any friend here.',
    'it did not disappoint.',
    'it is my new favourite.',
    'it was worth every penny.',
    'we have already booked again.',
    'you should not miss it.',
    'we left delighted.',
  ],
};

const BLAME: typeof PRAISE = {
  details: [
    'The # was cold in the middle.',
    'Our # tasted of nothing but salt.',
    'I would hardly call the # fresh.',
    'Most of the # stayed on the plate.',
    'The waiter rolled his eyes at a simple question.',
    'They charged us for things we never ordered.',
    'An hour passed before any food came.',
    'The table was sticky and the glasses were dirty.',
  ],
  asides: ['Parking is a pain,', 'The queue can be long,', 'It looks shabby from outside,'],
  verdicts: [
    'I will not be going back.',
    'I could not recommend it to anyone.',
    'it was a real letdown.',
    'you can do far better next door.',
    'it was a waste of money.',
    'once was more than enough.',
    'you should stay away.',
    'we left hungry and annoyed.',
  ],
};

/** Half of the reviews concede a small point to the other side, so that one word does not settle them. */
function review(dice: Dice, positive: boolean): string {
  const [side, other] = positive ? [PRAISE, BLAME] : [BLAME, PRAISE];
  const details = dice.sample(side.details, dice.between(1, 3));
  const verdict = dice.pick(side.verdicts);
  return [
    dice.pick(OPENINGS),
    ...details.map((detail) => detail.replace('#', dice.pick(DISHES))),
    `${dice.between(0, 1) === 0 ? 'All in all,' : `${dice.pick(other.asides)} but`} ${verdict}`,
  ].join(' ');
}

/** Every count is equally likely, so that always answering "half" earns little. */
export function reviews(dice: Dice, size: number): Problem {
  const positives = dice.between(0, size);
  const texts = times(size, (index) => review(dice, index < positives));
  return { query: printTexts(dice.sample(texts, size)), answer: String(positives) };
}
