version: 1
name: keywords
context: >-
  The query is an article. List every country that it names, in order, with repeats.
  Split it into sentences, search each sentence, then join the lists.
example: |
  # Query: Ana left Peru for Chile. It rained. She missed Peru.
  (0)=LLM("Split this into sentences. Reply with a JSON array only. Text: {(input)}")
  (1)=LLM("List each country named, in order, with repeats. Reply with a JSON array only, [] if none. Text: {(0)}[0]")
  (2)=LLM("List each country named, in order, with repeats. Reply with a JSON array only, [] if none. Text: {(0)}[1]")
  (3)=LLM("List each country named, in order, with repeats. Reply with a JSON array only, [] if none. Text: {(0)}[2]")
  (4)=LLM("Join these lists in order, keeping repeats. Reply with one JSON array only. Lists: {(1)} {(2)} {(3)}")
fullExample: |
  (0)=SPLIT({(input)}, "sentences")
  (1)=EACH({(0)}, "List each country named, in order, with repeats. Text: {(item)}", as="[text]")
  (2)=FLATTEN({(1)})
