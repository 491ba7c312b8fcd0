import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/app.js';
import { restoreKey } from './app/key.js';
import { createRouter } from './app/router.js';
import { restoreTheme } from './app/theme.js';
import './styles/index.css';

restoreTheme();
// Before the router reads the address, which may hold the key.
restoreKey();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <App router={createRouter()} />
  </StrictMode>,
);
