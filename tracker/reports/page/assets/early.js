// Runs before anything is drawn, so that a long log is never laid out whole.
document.documentElement.classList.add("with-script");
