/** Everyday problems over prose, model-written, whose answers follow from the text. No task's example solves one. */
import { isRight } from '../../lib/lwt/problems/score.ts';
import { buildingLog, isRightSummary } from './building-log.ts';

export interface Problem {
  name: string;
  query: string;
  /** For a document, what is asked about it. */
  question?: string;
  /** A short document of the same kind, for checking the script on another student. */
  shortQuery?: string;
  isRight(answer: string): boolean;
}

const problem = (name: string, answer: string, ...lines: string[]): Problem => ({
  name,
  query: lines.join('\n'),
  isRight: (given) => isRight(undefined, given, answer),
});

export const PROBLEMS: Problem[] = [
  problem(
    'travel costs',
    '188.5',
    'How many dollars did I spend on getting around? Give the number only.',
    'The taxi from the airport came to $42.50.',
    'Lunch with the client cost $61.',
    'I paid $128 for the train to Boston.',
    'A new phone charger set me back $19.',
    'The bus pass for the week was $18.',
    'Flowers for my host were $35.',
  ),
  problem(
    'refund requests',
    '["Marta", "Idris", "Colin"]',
    'Who asks for their money back? List the names, in the order of the messages.',
    'Marta: The kettle leaks, and I would like a refund.',
    'Joel: Could you tell me when my parcel will arrive?',
    'Idris: I was charged twice. Please return the second payment.',
    'Wen: Thanks, the new lamp looks lovely.',
    'Colin: The shoes are the wrong size, so give me my money back.',
    'Petra: How do I change my password?',
  ),
  problem(
    'top customers',
    '["Omar", "Lena", "Tom"]',
    'Name the three customers who spent most in all, as a list, the biggest spender first.',
    'Lena bought a desk for $240.',
    'Omar paid $1,150 for a laptop.',
    'Tom picked up a chair for $180.',
    'Ruth spent $300 on a monitor.',
    'Lena came back for a $210 bookcase.',
    'Sam bought a mouse for $25.',
    'Tom also took a lamp, at $135.',
  ),
  problem(
    'busiest department',
    'Plumbing',
    'Which department gets the most of these jobs? Give its name only.',
    'Departments: Plumbing, Electrical, Gardening',
    'The kitchen tap will not stop dripping.',
    'The lights in the hall keep flickering.',
    'The toilet upstairs is blocked.',
    'The hedge by the gate needs cutting.',
    'Water is leaking from the pipe under the sink.',
    'A socket in the office has no power.',
  ),
  problem(
    'flats',
    '["Birch Lane", "Quay Street"]',
    'Which flats allow pets and cost at most $1,400 a month? List their streets, the cheapest first.',
    'A bright flat on Quay Street, at $1,350 a month. Cats and dogs are welcome.',
    'A studio on Mill Road, at $900 a month. Sorry, no pets.',
    'A loft on Park Avenue, at $2,100 a month. Pets are welcome.',
    'A garden flat on Birch Lane, at $1,100 a month. Pets are allowed.',
    'Two rooms on Chapel Hill, at $1,250 a month. Animals are not allowed.',
  ),
  problem(
    'order total',
    '59',
    'What do the orders come to, in dollars? Give the number only.',
    'Prices: coffee 4; sandwich 9; salad 11; cake 5',
    'Table one would like 3 coffees.',
    'The couple by the window ordered 2 sandwiches.',
    'The man at the bar asked for 1 salad.',
    'Table four wants 2 slices of cake.',
    'And 2 more coffees to take away.',
  ),
  problem(
    'overdrawn',
    'Thursday',
    'My account starts the week with $500. On which day does it first fall below zero? Give the day only.',
    'On Monday I paid $320 for the car repair.',
    'On Tuesday I received $150 from my brother.',
    'On Wednesday I spent $210 on groceries.',
    'On Thursday I paid the $175 electricity bill.',
    'On Friday I received my wages of $900.',
  ),
  problem(
    'overdue invoices',
    '2030',
    'How many dollars are owed on invoices that were due before 1 March 2025 and are still unpaid? Give the number only.',
    'Acme owes $1,200, due on 14 January 2025, and has not paid.',
    'Borden was billed $450, due on 3 February 2025, and has paid in full.',
    'Crane owes $830, due on 20 February 2025. It is still unpaid.',
    'Dunmore owes $2,000, due on 15 April 2025, and has not paid yet.',
    'Elgin was billed $610, due on 9 December 2024, and paid it last week.',
  ),
  problem(
    'both meetings',
    '["Aisha", "Hugo", "Nina"]',
    'Who was at both meetings? List their first names in alphabetical order.',
    'On Monday, Nina opened the meeting, Hugo took the minutes, and Carl and Aisha presented the budget.',
    'On Friday, Aisha was in the chair, Dev and Nina showed the new design, and Hugo and Paula asked about dates.',
  ),
  {
    name: 'building log',
    question:
      'Summarise, in a few sentences, only what this log says about water leaks, naming each room that had one.',
    query: buildingLog(200_000),
    shortQuery: buildingLog(9000),
    isRight: isRightSummary,
  },
];
