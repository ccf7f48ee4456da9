import { parquetMetadata, parquetReadObjects, type FileMetaData } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import * as v from 'valibot';
import { badInput, Fault, messageOf } from '../../../engine/fault.ts';
import { checkCount, checkSize, RecordTable, type SourceFile, type Table } from './table.ts';

// Hugging Face's `datasets` library leaves the names of a column's classes in the footer.
const FeaturesSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ info: v.object({ features: v.record(v.string(), v.unknown()) }) }),
);
const ClassLabelSchema = v.object({ names: v.array(v.string()) });

export async function readParquet({ name, bytes }: SourceFile): Promise<Table> {
  const file = new Uint8Array(bytes).buffer;
  try {
    const metadata = parquetMetadata(file);
    checkCount(name, 'rows', Number(metadata.num_rows));
    const unpacked = metadata.row_groups.reduce((sum, group) => sum + group.total_byte_size, 0n);
    checkSize(`${name}, once unpacked,`, Number(unpacked));
    const table = new RecordTable(name);
    const records = await parquetReadObjects({ file, metadata, compressors });
    records.forEach((record, index) =>
      table.add({ file: name, line: index + 1, where: `row ${index + 1}` }, record),
    );
    return { ...table.finish(), labels: classNames(metadata) };
  } catch (error) {
    if (error instanceof Fault) throw error;
    const cause = messageOf(error);
    throw badInput(`${name} is not a sound Parquet file (${cause}). Fetch it again.`, error);
  }
}

function classNames(metadata: FileMetaData): Map<string, string[]> {
  const entry = metadata.key_value_metadata?.find(({ key }) => key === 'huggingface');
  const parsed = v.safeParse(FeaturesSchema, entry?.value);
  const features = parsed.success ? Object.entries(parsed.output.info.features) : [];
  return new Map(
    features.flatMap(([column, type]) =>
      v.is(ClassLabelSchema, type) ? [[column, type.names]] : [],
    ),
  );
}
