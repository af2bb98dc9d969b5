// /learn/TOPIC#SECTION_ID opens that section. Without scripts, the fragment highlights its link.
function openLinkedSection() {
  const links = [...document.querySelectorAll(".contents a[id]")];
  const link = links.find(({ id }) => `#${id}` === location.hash);
  if (link) location.replace(link.href);
}

addEventListener("hashchange", openLinkedSection);
openLinkedSection();

// The server caches a section once it is drawn, so the likeliest next one is requested while the student reads.
const PREFETCH_DELAY_MS = 1000;
const nextLink = document.querySelector(".section-links [rel=next], .contents a[id]");
if (nextLink) setTimeout(() => fetch(nextLink.href, { method: "HEAD" }).catch(() => null), PREFETCH_DELAY_MS);
