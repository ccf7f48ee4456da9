import { Fault } from '../fault.ts';

const RESAVE = 'Load it with Transformers or PEFT, and save it again as safetensors.';
const ORIGINAL = 'Choose a GGUF file of the model, or its safetensors checkpoint.';

const FORMATS: [name: RegExp, kind: string, advice: string][] = [
  [/\.ggml$|ggml.*\.bin$/i, 'in the format that came before GGUF', ORIGINAL],
  [/^params_shard_\d+\.bin$/, 'part of an MLC build', 'Choose that build by its id instead.'],
  [/^(?!training_args).*\.(?:bin|pth?|ckpt)$/i, 'a PyTorch pickle, which can run code', RESAVE],
  [/\.(?:h5|keras|msgpack|npz)$/i, 'a TensorFlow, Flax or NumPy file', RESAVE],
  [/\.(?:tflite|litertlm|task|mlmodel|pte|engine)$/i, 'a build for another runtime', ORIGINAL],
  [/\.(?:zip|tar|t?gz|7z)$/i, 'an archive', 'Unpack it, and choose the folder that it holds.'],
];

/** Says what the files are, where none of them holds weights that we can read. */
export function refuseForeignFormats(names: string[]): void {
  if (names.some((name) => /\.(?:safetensors|onnx|gguf)$|^onnx$/i.test(name))) return;
  for (const [pattern, kind, advice] of FORMATS) {
    const name = names.find((each) => pattern.test(each));
    if (name)
      throw new Fault('unsupported-model', `${name} is ${kind}, and cannot be loaded. ${advice}`);
  }
}
