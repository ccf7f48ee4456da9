import { serve } from '../src/engine/hosts/spawn.ts';
import { colour } from '../src/reflection/text/highlight.ts';

serve({ colour });
