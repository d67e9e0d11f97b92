// Prints the branches that Renovate's own rules give to a made-up minor and major update of each
// dependency. Run in a repository: node proposals.mjs RENOVATE_FOLDER EXTRACTED_JSON
import { readFileSync } from "node:fs";

const [renovate, extracted] = process.argv.slice(2);
const load = (module) => import(`${renovate}/dist/${module}.js`);
const read = (file) => JSON.parse(readFileSync(file, "utf8"));

const { getConfig } = await load("config/defaults");
const { resolveConfigPresets } = await load("config/presets/index");
const { mergeChildConfig } = await load("config/utils");
const { flattenUpdates } = await load("workers/repository/updates/flatten");

const { config: own } = await resolveConfigPresets(read("renovate.json"));
const config = { ...mergeChildConfig(getConfig(), own), semanticCommits: "disabled" };

const files = read(extracted);
for (const dependency of Object.values(files).flat().flatMap((file) => file.deps)) {
  dependency.packageName ??= dependency.depName;
  dependency.updates = ["minor", "major"].map((updateType) => ({ updateType, newMajor: 99, newMinor: 99 }));
}

const proposals = (await flattenUpdates(config, files)).map((update) => ({
  dependency: update.depName,
  update: update.updateType,
  branch: update.branchName,
  held: update.dependencyDashboardApproval === true,
}));
console.log(JSON.stringify(proposals));
