// Reads Qt's resource archives (.rcc), in which GCompris keeps its photographs.
const COMPRESSED = 0b101;
const FOLDER = 0b10;

/** The archive's uncompressed files, by path. Photographs are stored so, since they shrink no further. */
export function readQtResources(archive) {
  const [version, treeStart, dataStart, namesStart] = [4, 8, 12, 16].map((at) => archive.readUInt32BE(at));
  const nodeBytes = version === 1 ? 14 : 22;
  const files = new Map();

  function visitChildren(folderNode, prefix) {
    const first = archive.readUInt32BE(folderNode + 10);
    for (let child = 0; child < archive.readUInt32BE(folderNode + 6); child++) {
      const node = treeStart + (first + child) * nodeBytes;
      const name = namesStart + archive.readUInt32BE(node);
      const nameBytes = archive.subarray(name + 6, name + 6 + 2 * archive.readUInt16BE(name));
      const path = prefix + new TextDecoder('utf-16be').decode(nameBytes);
      const flags = archive.readUInt16BE(node + 4);
      if (flags & FOLDER) visitChildren(node, `${path}/`);
      else if (!(flags & COMPRESSED)) {
        const data = dataStart + archive.readUInt32BE(node + 10);
        files.set(path, archive.subarray(data + 4, data + 4 + archive.readUInt32BE(data)));
      }
    }
  }

  visitChildren(treeStart, '');
  return files;
}
