// The replay page, exported as one file.
import { fileSource } from "../replay/file-source.js";
import { openReplay } from "../replay/page.js";
import "./site.js";

openReplay(fileSource);
