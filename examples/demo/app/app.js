const bill = {
  items: [
    { name: 'Pizza', price: 28 },
    { name: 'Salad', price: 13 },
    { name: 'Lemonade', price: 9 },
  ],
};
const money = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

for (const { name, price } of bill.items) {
  const row = document.querySelector('tbody').insertRow();
  row.insertCell().textContent = name;
  row.insertCell().textContent = money.format(price);
}

document.querySelector('form').addEventListener('submit', (event) => {
  event.preventDefault();
  const { people, tip } = event.target.elements;
  // The next line holds the bug that the demo finds, and fixes in its own copy.
  const total = bill.lines.reduce((sum, { price }) => sum + price, 0);
  const share = (total * (1 + Number(tip.value))) / people.valueAsNumber;
  document.querySelector('output').textContent = `Each pays ${money.format(share)}`;
});
