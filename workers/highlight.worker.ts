import { expose } from 'comlink';
import { colour } from '../src/ui/components/markdown/highlight.ts';

expose(colour);
