/** What Bedrock's URLs and model ids say. */

/** An inference profile's id is its model's, after the geography in which requests may be served. */
const GEOGRAPHY = /^([a-z]{2}|us-gov|apac|global)\.(?=[^.]+\.)/;

export const usualUrl = (region: string): string => `https://bedrock-runtime.${region}.amazonaws.com`;

/** Also of a FIPS or a VPC endpoint. */
export const regionOf = (baseUrl: string): string | undefined =>
  /\bbedrock-runtime(?:-fips)?\.([a-z]+(?:-[a-z]+)+-\d+)\./.exec(baseUrl)?.[1];

export const isInferenceProfile = (id: string): boolean => GEOGRAPHY.test(id);

/** The model behind an id or an ARN. An application profile's ARN does not say, and gives its random last part. */
export const foundationModel = (id: string): string => id.replace(/^arn:.*\//, '').replace(GEOGRAPHY, '');

/** The id of a model's profile in the geography of a region. */
export function profileIn(region: string, id: string): string {
  const geography = /^(us-gov|us|eu)-/.exec(region)?.[1] ?? (region.startsWith('ap-') ? 'apac' : 'global');
  return `${geography}.${foundationModel(id)}`;
}
