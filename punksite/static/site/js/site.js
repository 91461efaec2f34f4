// What every page does.
import { updateTimes } from "./time.js";

updateTimes();
setInterval(updateTimes, 500);
