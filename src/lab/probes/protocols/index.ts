import type { ProtocolId } from '../problem.ts';
import type { Protocol } from '../protocol.ts';
import { codeInputProtocol, codeOutputProtocol } from './code.ts';
import { logicProtocol } from './logic.ts';
import { mathsProtocol } from './maths.ts';
import { triviaProtocol } from './trivia.ts';

export const PROTOCOLS: Record<ProtocolId, Protocol> = {
  maths: mathsProtocol,
  'code-output': codeOutputProtocol,
  'code-input': codeInputProtocol,
  logic: logicProtocol,
  trivia: triviaProtocol,
};
