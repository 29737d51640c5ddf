import { type Dice, times } from './dice.ts';
import { type Problem, printTexts } from './problem.ts';

const COUNTRIES = `Argentina, Australia, Austria, Belgium, Bolivia, Brazil, Cambodia, Canada, Chile, China,
  Colombia, Costa Rica, Croatia, Denmark, Ecuador, Egypt, Ethiopia, Finland, France, Germany, Ghana, Greece,
  Hungary, Iceland, India, Indonesia, Ireland, Italy, Japan, Kenya, Mexico, Mongolia, Morocco, Nepal,
  New Zealand, Nigeria, Norway, Peru, Poland, Portugal, Saudi Arabia, Senegal, South Africa, South Korea,
  Spain, Sri Lanka, Sweden, Thailand, Uruguay, Vietnam`.split(/,\s+/);

const PEOPLE = ['Amara', 'Bruno', 'Chen', 'Dalia', 'Emil', 'Farah', 'Goran', 'Hana', 'Imani', 'Jonas'];
const TOPICS = ['pottery', 'folk music', 'railways', 'street food', 'beekeeping', 'weaving', 'old maps'];

/** A digit stands for a country. Cities, rivers and continents are there to be left out. */
const SENTENCES = [
  'WHO first became interested in TOPIC while living in 1.',
  'A museum in 1 invited WHO to give a talk on TOPIC.',
  'The archives of 1 turned out to be richer than anyone had expected.',
  'After a long stopover in Lisbon, WHO finally reached 1.',
  'Few people in 1 remembered how the custom had begun.',
  'Letters from 1 kept arriving all through the winter.',
  'Traders once carried such goods from 1 to 2.',
  'WHO compared TOPIC in 1 with what survives in 2.',
  'Unlike 1, 2 has kept careful records of TOPIC.',
  'A colleague from 1 suggested that the answer might lie in 2.',
  'What began in 1 spread to 2, and later returned to 1 in a new form.',
  'Although 1 and 2 are often compared, WHO felt more at home in 2.',
  'The conference drew speakers from 1, 2 and 3.',
  'From 1 the route led through 2 before it ended in 3.',
  'Collectors in 1 and 2 bid against a library from 3.',
  'WHO filled three notebooks with sketches along the way.',
  'No scholar in Europe or Asia had written much about TOPIC.',
  'A week beside the Danube gave WHO time to think.',
  'The funding ran out twice, yet the work went on.',
];

/** An article keeps to a few countries, so that they repeat. */
export function keywords(dice: Dice, size: number): Problem {
  const countries = dice.sample(COUNTRIES, dice.between(5, 10));
  const [who, topic] = [dice.pick(PEOPLE), dice.pick(TOPICS)];
  const rounds = times(Math.ceil(size / SENTENCES.length), () => dice.sample(SENTENCES, SENTENCES.length));
  const named: string[] = [];
  const sentences = rounds
    .flat()
    .slice(0, size)
    .map((sentence) => {
      const chosen = dice.sample(countries, 3);
      return sentence
        .replace('WHO', who)
        .replace('TOPIC', topic)
        .replace(/\d/g, (digit) => {
          const country = chosen[Number(digit) - 1] ?? '';
          named.push(country);
          return country;
        });
    });
  return { query: sentences.join(' '), answer: printTexts(named) };
}
