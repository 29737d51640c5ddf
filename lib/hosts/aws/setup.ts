import type { Setup } from '../../engine/prepare.ts';
import { InputError } from '../../errors.ts';
import type { Endpoint } from '../../models/model.ts';
import { Endpoints } from '../../models/providers/endpoints.ts';
import type { Deployment } from './deployment.ts';

/** The deployment's endpoints and no others. Only the handlers that call models can read the keys. */
class DeployedEndpoints extends Endpoints {
  readonly #deployed: Deployment['endpoints'];

  constructor(deployed: Deployment['endpoints']) {
    super({ endpoints: deployed }, {});
    this.#deployed = deployed;
  }

  override get hasDefault(): boolean {
    return true;
  }

  override get(name: string): Endpoint {
    const found = Object.hasOwn(this.#deployed, name) ? this.#deployed[name] : undefined;
    if (!found) {
      const message = `The deployment has no endpoint "${name}". Choose a model that its "models" setting names, or deploy with that endpoint.`;
      throw new InputError('unknown_endpoint', message);
    }
    const { secretId: _, ...endpoint } = found;
    return { name, ...endpoint };
  }

  override keyFor({ name, baseUrl }: Endpoint): undefined {
    if (this.get(name).baseUrl === baseUrl) return;
    const message = `This run uses ${baseUrl} as the endpoint "${name}", which the deployment no longer does. Start a new run.`;
    throw new InputError('endpoint_moved', message);
  }
}

/** What a request to a deployment can choose among. */
export function awsSetup({ endpoints, choices, ceilings }: Deployment): Omit<Setup, 'pathOf'> {
  return { config: { ...choices, endpoints: {} }, endpoints: new DeployedEndpoints(endpoints), ceilings };
}
