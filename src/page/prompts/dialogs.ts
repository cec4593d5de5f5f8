import { intercept } from '../hooks/intercept.js';

/** An interface, its method, what the method asks for, and the error that it gives when a person cancels. */
const DIALOGS = [
  ['CredentialsContainer', 'get', 'a passkey or sign-in', 'NotAllowedError'],
  ['CredentialsContainer', 'create', 'a new passkey', 'NotAllowedError'],
  ['MediaDevices', 'getDisplayMedia', 'screen sharing', 'NotAllowedError'],
  ['PaymentRequest', 'show', 'a payment', 'AbortError'],
  ['Navigator', 'share', 'sharing', 'AbortError'],
  ['Bluetooth', 'requestDevice', 'a Bluetooth device', 'NotFoundError'],
  ['USB', 'requestDevice', 'a USB device', 'NotFoundError'],
  ['Serial', 'requestPort', 'a serial port', 'NotFoundError'],
  ['window', 'showSaveFilePicker', 'a place to save a file', 'AbortError'],
] as const;

/** Ends each request for one of the browser's own dialogs as if the person had cancelled it. */
export function declineDialogs(decline: (text: string) => boolean): void {
  for (const [name, method, subject, error] of DIALOGS) {
    const owner: object | undefined = name === 'window' ? window : Reflect.get(window, name)?.prototype;
    intercept(owner, method, (proceed, [options]) => {
      if (name === 'CredentialsContainer' && !showsCredentialDialog(Object(options))) return proceed();
      if (!decline(`the browser's prompt for ${subject} was cancelled: only the user can answer it`)) return proceed();
      return Promise.reject(new DOMException('The prompt was cancelled.', error));
    });
  }
}

/** A conditional request only offers passkeys in a field's autofill. Many login pages make one as they load. */
function showsCredentialDialog({ publicKey, identity, digital, mediation }: Record<string, unknown>): boolean {
  return Boolean(publicKey ?? identity ?? digital) && mediation !== 'conditional' && mediation !== 'silent';
}
