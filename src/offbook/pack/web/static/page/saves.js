// Saved games, in IndexedDB. Hosts such as itch.io give all their games one origin, and so one
// small localStorage between them.

const STORE = "games";
let database;

async function transact(mode, work) {
  database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("offbook");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const transaction = (await database).transaction(STORE, mode);
  const request = work(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const recall = (name) => transact("readonly", (store) => store.get(name));
export const keep = (name, game) => transact("readwrite", (store) => store.put(game, name));
