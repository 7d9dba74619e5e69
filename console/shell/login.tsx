import type { TargetedSubmitEvent, VNode } from 'preact';
import type { LoginRequest } from '../../src/station/http/wire.js';
import { Failure } from '../parts/failure.js';
import { useAction } from '../parts/use-action.js';
import { send } from '../station/api.js';
import { station } from '../station/connection.js';

export function Login(): VNode {
  const { run, isBusy, error } = useAction();
  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const request: LoginRequest = { password: String(new FormData(event.currentTarget).get('password')) };
    run(() => send('POST', '/api/login', request).then(() => station.connect()));
  }
  return (
    <main>
      <form class="login card stack" onSubmit={submit}>
        <h1>Log in to the station</h1>
        <label class="field">
          <span>Password</span>
          <input name="password" type="password" autocomplete="current-password" required ref={focus} />
        </label>
        <Failure error={error} />
        <button type="submit" class="primary" disabled={isBusy}>
          Log in
        </button>
      </form>
    </main>
  );
}

const focus = (input: HTMLInputElement | null): void => input?.focus();
