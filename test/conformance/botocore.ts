import { run, tool } from './ministack.ts';

const SIGN = `
import json, sys
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
url, headers, body, service, region = json.loads(sys.argv[1])
request = AWSRequest("POST", url, headers, body.encode())
request.context["timestamp"] = headers["x-amz-date"]
signer = SigV4Auth(Credentials("test", "test"), service, region)
print(signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request))
`;

/** What botocore would sign a POST with. It sends nothing. */
export async function botocoreSignature({ url, headers, body }, service, region) {
  const { stdout } = await run(tool('python'), [
    '-c',
    SIGN,
    JSON.stringify([url, headers, body, service, region]),
  ]);
  return stdout.trim();
}
