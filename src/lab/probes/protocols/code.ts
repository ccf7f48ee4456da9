import type { Protocol } from '../protocol.ts';
import { mathsProtocol } from './maths.ts';

export const codeOutputProtocol: Protocol = { ...mathsProtocol, id: 'code-output' };
export const codeInputProtocol: Protocol = { ...mathsProtocol, id: 'code-input' };
