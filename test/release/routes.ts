/** The fields of a JSON Schema, with their types and values. `side` is "request" or "reply". */
function* schemaFacts(schema, path, side, document, within = []) {
  if (schema.$ref) {
    const name = schema.$ref.split('/').at(-1);
    yield `${path} may be a ${name}`;
    if (!within.includes(name))
      yield* schemaFacts(document.components.schemas[name], name, side, document, [...within, name]);
    return;
  }
  const inner = (part, partPath) => schemaFacts(part, partPath, side, document, within);
  for (const type of [schema.type ?? []].flat()) yield `${path} may be of type ${type}`;
  for (const value of valuesOf(schema)) yield `${path} may be ${JSON.stringify(value)}`;
  for (const option of [...(schema.oneOf ?? []), ...(schema.anyOf ?? []), ...(schema.allOf ?? [])]) {
    // The kinds of run share field names, so each is named, and cannot stand in for another.
    const [kind, ...others] = valuesOf(option.properties?.command ?? option.properties?.kind ?? {});
    yield* inner(option, kind && others.length === 0 ? `${path}(${kind})` : path);
  }
  if (schema.items) yield* inner(schema.items, `${path}[]`);
  if (typeof schema.additionalProperties === 'object') yield* inner(schema.additionalProperties, `${path}.*`);
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    const required = schema.required?.includes(name) ?? false;
    if (side === 'request' && !required) yield `${path}.${name} may be left out`;
    if (side === 'reply' && required) yield `${path}.${name} is always there`;
    yield* inner(field, `${path}.${name}`);
  }
}

const valuesOf = (schema) => schema.enum ?? ('const' in schema ? [schema.const] : []);

function* bodyFacts(body, path, side, document) {
  for (const [mediaType, { schema = {} }] of Object.entries(body?.content ?? {})) {
    yield `${path} is ${mediaType}`;
    yield* schemaFacts(schema, path, side, document);
  }
}

/** The routes of an OpenAPI document, with their parameters and the fields of their requests and replies. */
export function* routeFacts(document) {
  for (const [path, operations] of Object.entries(document.paths)) {
    for (const [method, { operationId, parameters = [], requestBody, responses }] of Object.entries(
      operations,
    )) {
      const route = `${method.toUpperCase()} ${path}`;
      yield `${route} is named ${operationId}`;
      for (const { name, in: place, required, schema } of parameters) {
        if (!required) yield `${route} ${place} ${name} may be left out`;
        yield* schemaFacts(schema, `${route} ${place} ${name}`, 'request', document);
      }
      yield* bodyFacts(requestBody, `${route} request`, 'request', document);
      for (const [status, reply] of Object.entries(responses)) {
        yield `${route} may answer ${status}`;
        yield* bodyFacts(reply, `${route} ${status}`, 'reply', document);
      }
    }
  }
}
