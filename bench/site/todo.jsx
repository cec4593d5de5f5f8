import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const FILTERS = { All: () => true, Active: (todo) => !todo.done, Completed: (todo) => todo.done };

function App() {
  const [todos, setTodos] = useState([]);
  const [draft, setDraft] = useState('');
  const [filter, setFilter] = useState('All');
  const shown = todos.filter(FILTERS[filter]);

  const add = (event) => {
    event.preventDefault();
    setTodos([...todos, { title: draft, done: false }]);
    setDraft('');
  };
  const toggle = (todo) => setTodos(todos.map((other) => (other === todo ? { ...todo, done: !todo.done } : other)));
  const remove = (todo) => setTodos(todos.filter((other) => other !== todo));

  return (
    <main>
      <h1>To do</h1>
      <form onSubmit={add}>
        <input aria-label="New task" value={draft} onChange={(event) => setDraft(event.target.value)} />
      </form>
      <ul>
        {shown.map((todo) => (
          <li key={todo.title}>
            <label>
              <input type="checkbox" checked={todo.done} onChange={() => toggle(todo)} />
              {todo.title}
            </label>
            <button type="button" aria-label={`Delete ${todo.title}`} onClick={() => remove(todo)}>
              ×
            </button>
          </li>
        ))}
      </ul>
      <footer>
        <p>{`${todos.filter(FILTERS.Active).length} left, ${shown.length} shown`}</p>
        {Object.keys(FILTERS).map((name) => (
          <button type="button" key={name} aria-pressed={name === filter} onClick={() => setFilter(name)}>
            {name}
          </button>
        ))}
        <button type="button" onClick={() => setTodos(todos.filter(FILTERS.Active))}>
          Clear completed
        </button>
      </footer>
    </main>
  );
}

createRoot(document.getElementById('root')).render(<App />);
