import { connect } from 'node:net';

const PATIENCE_MS = 2000;

/** What a Unix socket says before it closes: undefined if nothing listens there, and empty if the listener is stuck. */
export function askSocket(path: string, question = ''): Promise<string | undefined> {
  return new Promise((resolve) => {
    let answer: string | undefined;
    const socket = connect({ path, timeout: PATIENCE_MS }, () => {
      answer = '';
      if (question) socket.write(question);
    });
    socket.setEncoding('utf8').on('data', (text: string) => (answer += text));
    socket.on('timeout', () => socket.destroy()).on('error', () => socket.destroy());
    socket.on('close', () => resolve(answer));
  });
}
