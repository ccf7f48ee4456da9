import { expose } from 'comlink';
import { colour } from './highlight.ts';

expose(colour);
