import { tasks } from '../tasks.js';
import { Mean } from './mean.js';

export default async function Page() {
  return (
    <main>
      <p>{await tasks()}</p>
      <Mean />
    </main>
  );
}
