/** LWT as a planner is told of it. */

export const PAPER_LANGUAGE = `A script has one step on each line, numbered from (0):
(n)=LLM("instruction") sends the instruction to a model, which sees nothing else.
Inside a step, {(input)} is the query and {(2)} is the output of the earlier step (2).
If that output is a list, {(2)}[0] is its first item and {(2)}[-1] its last. Write indexes in digits.
The output of the last step is the answer. Write out every step, never "...".`;

export const FULL_LANGUAGE = `A script has one step on each line, as (0)=STEP(…), (1)=STEP(…). Steps do not nest. The output of the last step is the answer.
{(input)} is the whole query and {(2)} is the output of the earlier step (2). {(2)}[0], {(2)}[-1] and {(2)}[1:4] pick from a list, as in Python. {(2)}[price] is a field of an object, or of a list of objects the list of each one's field.

Two steps call a small, weak model, which sees nothing but the instruction. Let it only read and judge, one short text and one plain question at a time. Leave all comparing, sorting, counting and adding to the exact steps.
LLM("instruction", as="number") makes one call.
EACH({(0)}, "instruction about {(item)}", as="yes/no") makes one call for each item, and gives the list of answers.
as says what the answer must be: "yes/no", "number", "date", classes such as "low|medium|high", a list such as "[text]", an object such as "{name: text, price: number, paid: yes/no}", or as={(1)} for one of the items of that list. The model is then told the format, so do not describe it. Without as, the reply is free text.

The other steps are exact and free:
SPLIT({(input)}, "lines") gives a list. It also takes "paragraphs", "sentences", "words", "characters", a separator such as ";", or "chunks", size=2000, overlap=200.
JOIN({(0)}, ", ") gives the items as one text.
TEXT("{(0)} of {(1)}") gives the text, filled in.
FLATTEN({(0)}) makes one list of a list of lists.
COUNT({(0)}) counts the items. COUNT({(0)}, "yes") counts those equal to yes.
ZIP(name={(0)}, price={(1)}) pairs lists of one length into a list of objects.
CALC("sum({(0)}) / 2") gives the value of an expression.
MAP({(0)}, "{(item)}[price] * 2") gives its value for each item. {(previous)} is its value for the item before, at first 0 or start=100, so "{(previous)} + {(item)}" is a running total.
IF("{(0)} > 10", {(1)}, "too few") gives one of two values. Steps that only the other one needs are not run.
These four take a list and a key for each item. The keys are another list of the same length, such as an EACH's answers, or an expression about {(item)}:
FILTER({(0)}, {(1)}) keeps the items whose key is yes. FILTER({(0)}, "{(item)} in {(1)}") intersects two lists.
SORT({(0)}, "{(item)}[price]", order="descending") sorts by numbers, dates or words. The key and the order are optional.
UNIQUE({(0)}) keeps the first item of each key. The key is optional.
GROUP({(0)}, {(1)}) gives an object for each key, with the fields [key] and [items].
An expression has + - * / // %, = != < <= > >=, in, not in, and, or, not, 'text with {(item)} filled in', round(x, 2), floor(x), ceil(x), abs(x), sum(list), min(list), max(list), count(list), if(test, a, b), contains(text, 'word'), lookup(key, keys, values), repeat(x, times) and days(from, to). A test gives yes or no. Dates are written '2025-03-31'.

{(input)} is text exactly as given, with any question or heading in it. A step that needs a list reads a JSON array, lines or short items between commas, and fails on prose. So SPLIT the query, and slice off what is not data, as in {(0)}[1:]. To read [0], [1], [2] of a longer list is a fault unless the list was sorted: take a slice, or use EACH.`;
