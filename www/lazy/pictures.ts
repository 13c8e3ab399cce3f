// A course's photos and PDF files, in a database of their own, which opening the course does not read.

/** A photo is a JPEG in Base64, the form in which it is shown, sent and sealed. */
type Kept = string | Blob;

const STORE = "pictures";

export async function keep(database: string, id: string, picture: Kept): Promise<void> {
  await inStore(database, "readwrite", (store) => store.put(picture, id));
}

export function read(database: string, id: string): Promise<Kept | undefined> {
  return inStore(database, "readonly", (store) => store.get(id));
}

export function ids(database: string): Promise<IDBValidKey[]> {
  return inStore(database, "readonly", (store) => store.getAllKeys());
}

export async function remove(database: string, id: string): Promise<void> {
  await inStore(database, "readwrite", (store) => store.delete(id));
}

/** The connection lasts for one transaction, so that deleting the course never waits for it. */
function inStore<T>(
  name: string,
  mode: IDBTransactionMode,
  work: (store: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(name, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction(STORE, mode);
        const request = work(transaction.objectStore(STORE));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  });
}
