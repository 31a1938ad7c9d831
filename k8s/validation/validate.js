// Checks the objects of a YAML file against the API's schemas: required fields, allowed values, patterns and types.
// Usage: node validate.js FILE. It prints what is wrong, and then exits with 1.
import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';

for (const document of parseAllDocuments(readFileSync(process.argv[2], 'utf8'))) {
  const object = document.toJS();
  const models = object.apiVersion.startsWith('monitoring.coreos.com/') ? '@kubernetes-models/prometheus-operator' : 'kubernetes-models';
  try {
    const module = await import(`${models}/${object.apiVersion}/${object.kind}`);
    new module[object.kind](object).validate();
  } catch (error) {
    console.log(`${object.kind} ${object.metadata?.name}: ${error.message}`);
    process.exitCode = 1;
  }
}
