// Stands first in the page and by itself, so that it runs wherever the file was cut.

addEventListener("DOMContentLoaded", () => {
  if (document.getElementById("end")) return;
  document.body.textContent = "This page was cut short. Copy or download the file again.";
  document.body.dataset.state = "cut";
});
