import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';

export const DATA_TYPES = {
  float32: DataType.FLOAT,
  uint8: DataType.UINT8,
  int32: DataType.INT32,
  int64: DataType.INT64,
};

type Attribute = number;
type Dims = (number | string)[];
type ValueInfo = MessageInitShape<typeof ValueInfoProtoSchema>;

/** Collects an ONNX graph. Values are passed around by name. */
export class Graph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly initializers = new Map<string, MessageInitShape<typeof TensorProtoSchema>>();
  private readonly inputs: ValueInfo[] = [];
  private readonly outputs: ValueInfo[] = [];

  input(name: string, type: keyof typeof DATA_TYPES, dims: Dims): string {
    this.inputs.push(valueInfo(name, type, dims));
    return name;
  }

  /** Declares a float output; some node must give that name to its result. */
  output(name: string, dims: Dims): string {
    this.outputs.push(valueInfo(name, 'float32', dims));
    return name;
  }

  integers(value: number | number[]): string {
    const name = `int64:${JSON.stringify(value)}`;
    const dims = Array.isArray(value) ? [BigInt(value.length)] : [];
    const int64Data = [value].flat().map(BigInt);
    this.initializers.set(name, { name, dataType: DataType.INT64, dims, int64Data });
    return name;
  }

  /** Adds a node and returns its first output. */
  op(
    opType: string,
    input: string[],
    attributes: Record<string, Attribute> = {},
    output: string[] = [this.freshName()],
  ): string {
    this.nodes.push({
      opType,
      name: `${opType}_${this.nodes.length}`,
      input,
      output,
      attribute: Object.entries(attributes).map(([name, value]) => attribute(name, value)),
    });
    return output[0];
  }

  encode(): Uint8Array {
    const model = create(ModelProtoSchema, {
      irVersion: 8n,
      producerName: 'second-thought',
      opsetImport: [{ domain: '', version: 17n }],
      graph: {
        name: 'decoder',
        node: this.nodes,
        initializer: [...this.initializers.values()],
        input: this.inputs,
        output: this.outputs,
      },
    });
    return toBinary(ModelProtoSchema, model);
  }

  private freshName(): string {
    return `v${this.nodes.length}`;
  }
}

function attribute(name: string, value: Attribute): MessageInitShape<typeof AttributeProtoSchema> {
  return { name, type: AttributeType.INT, i: BigInt(value) };
}

function valueInfo(name: string, type: keyof typeof DATA_TYPES, dims: Dims): ValueInfo {
  const dim = dims.map((side) => ({
    value:
      typeof side === 'string'
        ? { case: 'dimParam' as const, value: side }
        : { case: 'dimValue' as const, value: BigInt(side) },
  }));
  return {
    name,
    type: { value: { case: 'tensorType', value: { elemType: DATA_TYPES[type], shape: { dim } } } },
  };
}
