import { watch } from "./practice.js";

watch(JSON.parse(document.getElementById("stage").dataset.progress));
