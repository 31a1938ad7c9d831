// Prints a source's changes as JSON lines, and resumes from a file. It knows only the files in proto/.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';

const [endpoint, source, checkpoint] = process.argv.slice(2);
if (!checkpoint) {
  console.error('Arguments: HOST:PORT SOURCE CHECKPOINT_FILE');
  process.exit(2);
}

const { TailraceService } = grpc.loadPackageDefinition(
  loadSync('tailrace/v1/service.proto', {
    includeDirs: [fileURLToPath(new URL('../../proto/src/main/proto', import.meta.url))],
    longs: String,
    enums: String,
    defaults: true,
    oneofs: true,
  }),
).tailrace.v1;

// Integers and decimals stay text, so nothing is rounded. Dates and times stay as value.proto counts them.
function plain(value, fragments) {
  if (value.kind === 'fragmented') {
    const bytes = Buffer.concat(fragments.get(value.fragmented.id));
    return bytes.toString(value.fragmented.text ? 'utf16le' : 'hex');
  }
  const content = value[value.kind];
  switch (value.kind) {
    case 'absent':
      return content === 'ABSENT_NULL' ? null : undefined;
    case 'variant':
      return plain(content.value, fragments);
    case 'utf16':
      return content.toString('utf16le');
    default:
      return Buffer.isBuffer(content) ? content.toString('hex') : content;
  }
}

function line(change, schema, fragments) {
  const image = change.after.length ? change.after : change.before;
  const row = Object.fromEntries(image.map((value, i) => [schema.columns[i].name, plain(value, fragments)]));
  const op = change.operation.replace('OPERATION_', '').toLowerCase();
  return JSON.stringify({ op, table: schema.qualifiedName, row }) + '\n';
}

function print(text) {
  return new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())));
}

function save(position) {
  if (position) {
    writeFileSync(`${checkpoint}.new`, position, { flush: true });
    renameSync(`${checkpoint}.new`, checkpoint);
  }
}

// Schemas and fragments belong to one call.
async function follow(client) {
  const start = existsSync(checkpoint) ? { position: readFileSync(checkpoint, 'utf8') } : { earliest: {} };
  const schemas = new Map();
  const fragments = new Map();
  for await (const { started, schema, fragment, batch } of client.subscribe({ source, start })) {
    if (started) {
      save(started.position);
    } else if (schema) {
      schemas.set(schema.id, schema);
    } else if (fragment) {
      fragments.set(fragment.id, [...(fragment.first ? [] : fragments.get(fragment.id)), fragment.data]);
    } else if (batch) {
      const changes = batch.transactions.flatMap((transaction) => transaction.changes);
      if (changes.length) {
        await print(changes.map((change) => line(change, schemas.get(change.schemaId), fragments)).join(''));
        fragments.clear();
      }
      save(batch.position);
    }
  }
}

for (;;) {
  const client = new TailraceService(endpoint, grpc.credentials.createInsecure());
  try {
    await follow(client);
  } catch (error) {
    console.error(error.message);
    // The service's own errors have details. Without them, a reset connection can show as one of these two codes.
    const reset = [grpc.status.INTERNAL, grpc.status.CANCELLED].includes(error.code)
      && !error.metadata.get('grpc-status-details-bin').length;
    if (error.code !== grpc.status.UNAVAILABLE && !reset) {
      process.exit(1);
    }
  }
  client.close();
  await sleep(500 + Math.random() * 500);
}
