/** A caretaker's log of any length, in which three paragraphs are about water leaks. */

const LEAKS = {
  library:
    'Water was found dripping from the ceiling of the library this morning. A cracked pipe had leaked all night and soaked two shelves of books. The plumber replaced the pipe by noon.',
  basement:
    'The boiler sprang a leak and flooded the basement with an inch of water. We shut the main valve, pumped the floor dry and ordered a new seal.',
  attic:
    'After the storm, rain leaked through the roof into the attic. We put buckets under the drips, and the roofer will replace the broken tiles next week.',
};

const TOPICS = [
  ['the lift', 'the engineer', 'oiled the doors', 'tested the alarm', 'adjusted the cables'],
  ['the car park', 'the contractor', 'painted the bays', 'mended the barrier', 'put up new signs'],
  ['the garden', 'the gardener', 'cut the hedges', 'raked the leaves', 'planted bulbs'],
  ['the canteen', 'the cook', 'changed the menu', 'counted the stock', 'moved the tables'],
  ['the front desk', 'the receptionist', 'sorted the post', 'issued new passes', 'filed the visitor book'],
  ['the gym', 'the trainer', 'checked the weights', 'replaced two mats', 'posted the timetable'],
  ['the server room', 'the technician', 'labelled the cables', 'swapped a disk', 'tested the backups'],
];

const REMARKS = [
  'The work took most of the morning, and nobody in the building was kept from their desk while it went on.',
  'A notice had been put up the week before, so the tenants knew what to expect and there were no complaints.',
  'The committee had asked for this at its last meeting, and will hear a short report about it at the next one.',
  'The cost was within what had been set aside for the quarter, and the invoice has gone to the accounts office.',
  'Two tenants stopped by to say that they had noticed the difference and were pleased with how it had turned out.',
  'We agreed that the same should be done again in about three months, and a reminder is now in the shared calendar.',
  'All the keys that had been borrowed for the day were signed back in before the evening shift came on duty.',
  'Photographs were taken before and afterwards, and are kept with the other records in the cabinet in the office.',
  'The supplier has promised to send a written estimate for the remaining work before the end of the month.',
  'Nothing else of note happened during the afternoon, and the doors were locked at the usual time in the evening.',
  'The insurer asks for a record of such visits, so a copy of the signed worksheet was sent to them by post.',
];

function routine(day: number): string {
  const [place, worker, ...jobs] = TOPICS[day % TOPICS.length] ?? [];
  const remarks = Array.from({ length: 8 }, (_, i) => REMARKS[(day + i * (1 + (day % 5))) % REMARKS.length]);
  return `Today's work was on ${place}, where ${worker} ${jobs[day % 3]} and ${jobs[(day + 1) % 3]}. ${remarks.join(' ')}`;
}

export function buildingLog(characters: number): string {
  const days: string[] = [];
  for (let length = 0; length < characters; length += days.at(-1)?.length ?? 0)
    days.push(routine(days.length));
  for (const [i, leak] of Object.values(LEAKS).entries())
    days.splice(Math.floor((days.length * (2 * i + 1)) / 6), 0, `${leak} ${REMARKS[i + 6]}`);
  return days.map((text, day) => `Day ${day + 1}. ${text}`).join('\n\n');
}

/** It names the three rooms that leaked and no other place, and is short. */
export function isRightSummary(summary: string): boolean {
  const names = (place = '') => summary.toLowerCase().includes(place);
  return Object.keys(LEAKS).every(names) && !TOPICS.some(([place]) => names(place)) && summary.length < 1500;
}
