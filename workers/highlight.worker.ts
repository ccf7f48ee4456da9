import { expose } from 'comlink';
import { colour } from '../src/reflection/text/highlight.ts';

expose(colour);
