import { messageOf } from '../../../errors.ts';
import { type Reach, RequestError, refusal } from '../../errors.ts';
import { type Model, nameInConfig } from '../../model.ts';
import { explainSilence } from '../../silence.ts';
import { profileIn, regionOf } from './names.ts';

/** What the SDK adds to an error. */
interface SdkError extends Error {
  $metadata?: { httpStatusCode?: number; clockSkewCorrected?: true };
}

export const statusOf = (error: unknown) => (error as SdkError | undefined)?.$metadata?.httpStatusCode;

const LOG_IN = 'Log in again (aws sso login), or set AWS_PROFILE or AWS_ACCESS_KEY_ID, then resume.';
const BAD_CREDENTIALS = /UnrecognizedClient|ExpiredToken|Signature|security token|API key/i;
const TOO_LONG = /too long|too many (input|total)|context (length|window)|expected maxLength/i;

/** The faults that only the user can mend, by what Bedrock says. The first that fits decides. */
function remedies(model: Model): [sign: RegExp, code: string, fix: string][] {
  const { id, endpoint } = model;
  const region = regionOf(endpoint.baseUrl) ?? 'us-east-1';
  const quota = `Ask for a higher quota for ${id} in Service Quotas, or resume when it has reset.`;
  return [
    [BAD_CREDENTIALS, 'no_credentials', LOG_IN],
    [/ServiceQuotaExceeded|(tokens|requests) per day/i, 'quota_exhausted', quota],
    [
      /on-demand throughput/i,
      'unknown_model',
      `Name its inference profile, such as bedrock/${profileIn(region, id)}, and start a new run.`,
    ],
    [
      /use case details/i,
      'access_denied',
      "Fill in Anthropic's use case form in the Bedrock console, once for the account, then resume.",
    ],
    [
      /marketplace|payment_instrument/i,
      'access_denied',
      'Have someone with aws-marketplace:Subscribe call the model once, in an account with a valid payment method, then resume.',
    ],
    [
      /service control policy/i,
      'access_denied',
      `Your organisation must allow ${id} in each region that it may be served from.`,
    ],
    [
      /not authorized to perform/i,
      'access_denied',
      `Allow bedrock:InvokeModel on ${id}, and for a profile on its model too, then resume. A deployment allows the models that its teacher, student and models settings name.`,
    ],
    [
      /^AccessDenied|operation not allowed|access to .* is not allowed/i,
      'access_denied',
      `Check in the Bedrock console that this account may use ${id} in this region, then resume.`,
    ],
    [
      /^ResourceNotFound|identifier is invalid|end of its life|support the model|'modelId'/i,
      'unknown_model',
      `Check the name "${id}" (--teacher, --student) and the region. "aws bedrock list-inference-profiles" and "aws bedrock list-foundation-models" give the names.`,
    ],
  ];
}

/** Turns what a request threw into what it means for the call, the bill and the user. */
export function explainFailure(error: unknown, model: Model): RequestError {
  const { name, $metadata } = error as SdkError;
  const [status, said] = [statusOf(error), messageOf(error).slice(0, 600)];
  const { baseUrl } = model.endpoint;
  if (/^(Credentials|Token)ProviderError$/.test(name))
    return refusal('no_credentials', `Found no AWS credentials for Bedrock (${said}). ${LOG_IN}`);
  if (said === 'Region is missing')
    return refusal('no_region', `Cannot tell the region of ${baseUrl}. Set AWS_REGION.`);
  if (name === 'SyntaxError' && (status ?? 200) < 500) {
    const message = `${baseUrl} answered with something other than Bedrock's JSON. Check the endpoint's URL and any proxy on the way.`;
    return new RequestError('not_an_api', message, {
      reach: 'moment',
      charge: (status ?? 200) < 300 ? 'unknown' : 'nothing',
    });
  }
  if (status === undefined || status < 300) return explainSilence(error, model);

  const words = name === 'SyntaxError' ? `${status} and a web page` : `${name}: ${said}`;
  const mayBeBilled = status >= 500 || status === 408 || status === 424;
  const failure = (code: string, reach: Reach, fix = '') =>
    new RequestError(code, `Bedrock answered "${words}". ${fix}`.trim(), {
      reach,
      charge: mayBeBilled ? 'unknown' : 'nothing',
    });

  // The SDK has now set its clock by Bedrock's, so the next signature will do.
  if ($metadata?.clockSkewCorrected || mayBeBilled || name === 'ModelNotReadyException')
    return failure('provider_error', 'moment');
  const [, code, fix] = remedies(model).find(([sign]) => sign.test(words)) ?? [];
  if (code) return failure(code, 'run', fix);
  if (status === 429 || name === 'ThrottlingException') {
    const more = `Ask for a higher quota for ${model.id} in Service Quotas, or use an inference profile, which has a larger one.`;
    return failure('rate_limited', 'moment', more);
  }
  if (status === 413 || TOO_LONG.test(said)) return failure('prompt_too_long', 'prompt', 'Shorten the text.');
  if (/content filter|blocked/i.test(said)) return failure('filtered', 'prompt');
  if (/max_?(output_?)?tokens|maximum tokens/i.test(said)) {
    const lower = `Set maxOutputTokens for ${nameInConfig(model)} under models: in thinksteps.config.yaml.`;
    return failure('rejected_parameter', 'run', lower);
  }
  if (status === 400) return failure('bad_request', 'prompt');
  return failure('not_an_api', 'run', `Check that ${baseUrl} is Bedrock's runtime endpoint, with no path.`);
}
