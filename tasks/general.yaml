version: 1
name: general
context: >-
  Answer the query. Break it into small parts, settle each part by itself, then combine the results.
example: |
  # For another query: Which is longer, the Nile or the Danube?
  (0)=LLM("List the rivers named in: {(input)} Reply with a JSON array only.")
  (1)=LLM("How many km long is the {(0)}[0]? Reply with the number only.")
  (2)=LLM("How many km long is the {(0)}[1]? Reply with the number only.")
  (3)=LLM("The rivers {(0)} are {(1)} and {(2)} km long. {(input)} Reply with the answer only.")
fullExample: |
  # For another query: Which is longer, the Nile or the Danube?
  (0)=LLM("List the rivers named in: {(input)}", as="[text]")
  (1)=EACH({(0)}, "How many km long is the {(item)}?", as="number")
  (2)=SORT({(0)}, {(1)}, order="descending")
  (3)=TEXT("{(2)}[0]")
