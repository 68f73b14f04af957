// Sends the open page to `listen`. Each line is joined to the next, and ADDRESS is filled in.
(async (address) => {
  const page = document.documentElement.cloneNode(true);
  // From version 3 on, MathJax keeps a formula's source outside the page.
  const drawn = [...document.querySelectorAll('mjx-container')];
  const copies = page.querySelectorAll('mjx-container');
  for (const { math, typesetRoot } of window.MathJax?.startup?.document?.math ?? []) {
    const source = document.createElement('var');
    source.textContent = math;
    if (!math.startsWith('<')) copies[drawn.indexOf(typesetRoot)]?.replaceWith(source);
  }
  // Forms and scripts hold the user's log-in tokens.
  for (const it of page.querySelectorAll('script:not([type^="math/tex"]),style,link,meta,input,textarea,iframe')) it.remove();
  const body = JSON.stringify({ url: location.href, html: '<!DOCTYPE html>' + page.outerHTML });
  try {
    const reply = await fetch(address, { method: 'POST', body });
    const note = document.createElement('div');
    note.textContent = 'Blockhouse: ' + await reply.text();
    note.style.cssText = 'position:fixed;top:0;z-index:9999;padding:1em;color:#fff;background:#222';
    document.body.append(note);
    setTimeout(() => note.remove(), 5000);
  } catch {
    // The page's policy or the browser forbids the request, but neither forbids a window.
    const relay = open(address, '', 'width=500,height=150');
    addEventListener('message', (it) => it.source === relay && relay.postMessage(body, address));
  }
})('ADDRESS')
